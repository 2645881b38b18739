<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="stone" tilewidth="64" tileheight="64" tilecount="48" columns="8">
 <image source="../art/stone.png" width="512" height="384"/>
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="7">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="8">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="9">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="10">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="11">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="12">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="13">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="14">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="15">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="16">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="17">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="18">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="19">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="20">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="21">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="22">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="23">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="24">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="25">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="26">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="27">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="28">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="29">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="30">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="31">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="32">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup>
   <object id="1" x="0" y="0" width="64" height="16"/>
  </objectgroup>
 </tile>
 <tile id="33">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup>
   <object id="1" x="0" y="0" width="64" height="16"/>
  </objectgroup>
 </tile>
 <tile id="34">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup>
   <object id="1" x="0" y="0" width="64" height="16"/>
  </objectgroup>
 </tile>
 <tile id="35">
  <properties>
   <property name="collision_layer" type="int" value="16"/>
   <property name="parts_water" type="bool" value="false"/>
  </properties>
  <objectgroup>
   <object id="1" x="6" y="28" width="52" height="36"/>
  </objectgroup>
 </tile>
 <wangsets>
  <wangset name="Stone" type="edge" tile="15">
   <wangcolor name="Stone" color="#c3aca6" tile="0" probability="1"/>
   <wangtile tileid="0" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="1" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="2" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="3" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="4" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="5" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="6" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="7" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="8" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="9" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="10" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="11" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="12" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="13" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="14" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="16" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="17" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="18" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="19" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="20" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="21" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="22" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="23" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="24" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="25" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="26" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="27" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="28" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="29" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="30" wangid="1,0,0,0,0,0,0,0"/>
  </wangset>
 </wangsets>
</tileset>
